// Files that the user saves or opens.

/** The engine refuses a file that is larger than this. */
const MAX_FILE_BYTES = 16 << 20;

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 30_000);
}

/** A text file's content. Rejects if the file is too large, or is not UTF-8. */
export async function textOf(file: File): Promise<string> {
  if (file.size > MAX_FILE_BYTES) throw new Error("It is over the limit of 16 MB.");
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("It is not UTF-8 text. Save it again with the encoding UTF-8.");
  }
}

/** A picture at twice the size of the SVG. */
export async function png(svg: string): Promise<Blob> {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.naturalWidth, 2 * image.naturalHeight);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
