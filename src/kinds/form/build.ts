export interface FormOptions {
  title?: string | undefined;
}

/** The unchecked payload for the arguments of `RichContent.form`. */
export function buildForm(schema: object, options?: FormOptions): object {
  return { ...options, schema };
}
