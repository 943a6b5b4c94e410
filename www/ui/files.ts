// Files that the user saves or opens.
import type { Lab } from "../state/lab.js";

/** The engine refuses a file that is larger than this. */
const MAX_FILE_BYTES = 16 << 20;

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 30_000);
}

/** A name that every system accepts, from a title. */
export function fileName(title: string, ending: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["hustings"];
  return `${words.join("-").slice(-120)}.${ending}`;
}

/** One byte past the limit is enough for the engine to refuse the file. */
export async function bytesOf(file: File): Promise<Uint8Array> {
  return new Uint8Array(await file.slice(0, MAX_FILE_BYTES + 1).arrayBuffer());
}

/** Opens a file that holds a scenario, labels, a network, a program, a lesson or a sheet. */
export async function openFile(lab: Lab, file: File): Promise<void> {
  const prefix = `${file.name} could not be opened. `;
  try {
    const bytes = await bytesOf(file);
    if (lab.shows("views") && lab.engine.recogniseHomework(bytes) === "assignment")
      return void lab.change({ view: "homework", assignment: lab.engine.fileText(bytes) });
    if (!/\.(md|markdown)$/i.test(file.name)) return void lab.openFile(bytes, prefix, file.name);
    const markdown = lab.engine.fileText(bytes);
    lab.change({ view: "learn", lesson: undefined, markdown }, { prefix });
  } catch (error) {
    lab.fail(error, prefix);
  }
}

/** Handlers that open a file that is dropped on the playground, unless something inside it, or `other`, takes it. */
export function fileDrop(
  lab: Lab,
  other: (data: DataTransfer) => Promise<boolean>,
): { onDragOver(event: DragEvent): void; onDrop(event: DragEvent): void } {
  const take = (event: DragEvent): boolean => {
    const wanted = lab.isOpen && lab.shows("settings") && event.dataTransfer?.types.includes("Files");
    if (!wanted || event.defaultPrevented) return false;
    event.preventDefault();
    return true;
  };
  return {
    onDragOver: take,
    async onDrop(event) {
      const [file, another] = event.dataTransfer?.files ?? [];
      if (!file || !take(event) || (await other(event.dataTransfer as DataTransfer))) return;
      if (another) lab.say("Drop one file at a time.", "error");
      else void openFile(lab, file);
    },
  };
}

/** A picture at twice the size of the SVG. */
export async function png(svg: string): Promise<Blob> {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.naturalWidth, 2 * image.naturalHeight);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
