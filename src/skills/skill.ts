// Makes skill results: an outcome, a message and a context, with rich content if there is any.
import { jsonForm } from '../base/intake.ts';
import type { ImageOptions } from '../kinds/image/server/build.ts';
import { RichContent } from '../rich-content/rich-content.ts';
import { putRich } from './rich-slot.ts';

export type SkillContext = Record<string, unknown>;

/** What a skill reports. Any object of this shape works, such as the JSON that a Python script prints. */
export interface SkillResult {
  success: boolean;
  message: string;
  /** A hint for the model's next step. */
  prompt?: string | null;
  error?: string | null;
  /** Facts for the model. Rich content goes under `__rich__`. */
  context: SkillContext;
}

export interface SkillImageOptions extends ImageOptions, SkillContext {
  /** Wins over `imagePath`. */
  imageData?: Uint8Array | ArrayBuffer | undefined;
  imagePath?: string | URL | undefined;
  mime?: string | undefined;
}

const unfinished = new WeakMap<object, SkillResult>();

export function skillSuccess(message: string, context?: SkillContext): SkillResult {
  return { success: true, message, prompt: null, error: null, context: copyOf(context) };
}

/** The tool's result gets `isError: true`. */
export function skillError(message: string, error: string | Error, context?: SkillContext): SkillResult {
  return {
    ...skillSuccess(message, context),
    success: false,
    error: error instanceof Error ? errorText(error) : error,
  };
}

/** An error's message, unless its `toJSON` leaves that out. The rest of what a `toJSON` gives may hold a request's keys. */
export function errorText(error: Error): string {
  const form = jsonForm(error, 'error');
  const message: unknown = (form as Partial<Error> | null | undefined)?.message ?? form ?? error.name;
  return typeof message === 'string' ? message : JSON.stringify(message);
}

/** Stores `content.toDict()` at `result.context.__rich__`, and returns the same object. */
export function attachRichContent<Result extends Partial<SkillResult>>(
  result: Result,
  content: RichContent,
): Result & { context: SkillContext } {
  const context = result.context ?? {};
  // A context's own `toJSON` would leave the content out.
  return Object.assign(result, { context: putRich('toJSON' in context ? copyOf(context) : context, content) });
}

export function skillSuccessWithChart(message: string, spec: object, context?: SkillContext): SkillResult {
  return successWith(skillSuccess(message, context), () => RichContent.chart(spec));
}

export function skillSuccessWithTable(
  message: string,
  headers: readonly string[],
  rows: readonly (readonly unknown[])[],
  options?: { title?: string | undefined } & SkillContext,
): SkillResult {
  const { title, ...context } = copyOf(options);
  return successWith(skillSuccess(message, context), () =>
    RichContent.table(headers, rows, { title: title as string }),
  );
}

export async function skillSuccessWithImage(message: string, options: SkillImageOptions): Promise<SkillResult> {
  const { imageData, imagePath, mime, alt, showModel, ...context } = copyOf(options) as SkillImageOptions;
  const result = skillSuccess(message, context);
  if (imageData != null) return successWith(result, () => RichContent.image(imageData, mime, { alt, showModel }));
  if (imagePath == null) throwFor(result, new TypeError('skillSuccessWithImage needs imageData or imagePath.'));
  const image = RichContent.imageFromFile(imagePath, mime, { alt, showModel });
  return attachRichContent(result, await image.catch((error: unknown) => throwFor(result, error)));
}

/** The result that a helper was making when its rich content failed with this error. */
export function resultBehind(error: unknown): SkillResult | undefined {
  return unfinished.get(error as object);
}

function successWith(result: SkillResult, makeContent: () => RichContent): SkillResult {
  try {
    return attachRichContent(result, makeContent());
  } catch (error) {
    return throwFor(result, error);
  }
}

function throwFor(result: SkillResult, error: unknown): never {
  if (Object(error) === error) unfinished.set(error as object, result);
  throw error;
}

/** Spreading alone would drop a class's `toJSON`, and keep the fields that it hides. */
function copyOf(context: object | undefined): SkillContext {
  const form = jsonForm(context, 'context') ?? {};
  return typeof form === 'object' ? { ...form } : { context: form };
}
