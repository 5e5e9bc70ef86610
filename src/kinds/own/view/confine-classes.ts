// A script draws into the page's own document, where its `.row` and the page's `.row` would be one class. A shadow root
// would keep them apart too, but there `document.getElementById` and styles in the head would stop working.
import { lazy } from '../../../base/kept.ts';

const CLASS_OR_TEXT = /"(?:\\.|[^"\\])*"|\.(?:\\[\da-f]+ ?|\\.|[\w\u0080-\uffff-])+/g;

const confined = new WeakSet<CSSStyleSheet>();

/** The first sheet is the page's. */
const confinePage = lazy(() => confine(document.styleSheets[0], ':not([data-own] *)'));

/** Keeps the page's classes out of `stage`, and those of each `<style>` in it inside the stages of its kind. */
export function confineClasses(stage: HTMLElement, kind: string): () => void {
  stage.dataset.own = kind;
  confinePage();
  const styles = stage.getElementsByTagName('style');
  const observer = new MutationObserver(() => {
    for (const { sheet } of styles) confine(sheet, `[data-own="${kind}"] *`);
  });
  observer.observe(stage, { childList: true, subtree: true });
  return () => observer.disconnect();
}

function confine(sheet: CSSStyleSheet | null | undefined, place: string): void {
  if (!sheet || confined.has(sheet)) return;
  confined.add(sheet);
  const rules = [...sheet.cssRules];
  for (const rule of rules) {
    if ('cssRules' in rule) rules.push(...(rule.cssRules as CSSRuleList));
    if (!(rule instanceof CSSStyleRule)) continue;
    // `:where` adds no specificity, so rules win as they did.
    rule.selectorText = rule.selectorText.replace(CLASS_OR_TEXT, (found) =>
      found[0] === '.' ? `${found}:where(${place})` : found,
    );
  }
}
