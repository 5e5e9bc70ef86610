// Hands data to a page inside its own HTML.
const SLOT = '<script type="application/json" id="data">';

export function pageWith(html: string, data: unknown): string {
  return html.replace(SLOT, () => SLOT + JSON.stringify(data).replaceAll('<', '\\u003c'));
}

export function embeddedData<Data>(): Data {
  return JSON.parse(document.getElementById('data')?.textContent ?? '');
}
