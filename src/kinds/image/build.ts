export interface ImageOptions {
  alt?: string | undefined;
  /** Also give the image to the model when the host draws it for the person. Default false. */
  showModel?: boolean | undefined;
}

/** The unchecked payload for the arguments of `RichContent.image`. */
export function buildImage(bytes: Uint8Array | ArrayBuffer, mime: string, options?: ImageOptions): object {
  const data = btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(''));
  return { data, mime, alt: options?.alt, showModel: options?.showModel };
}

export async function readImageFile(path: string | URL, mime?: string, options?: ImageOptions): Promise<object> {
  const { readFile } = await import('node:fs/promises');
  return buildImage(await readFile(path), mime ?? 'image/png', options);
}
