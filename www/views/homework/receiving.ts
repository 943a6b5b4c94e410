// Sorts what the lecturer drops or chooses: a sheet is opened, and hand-ins are marked.
import { isCrash } from "../../engine/instance.js";
import type { Lab } from "../../state/lab.js";
import { Building } from "./building.js";
import { Marking } from "./marking.js";
import { sheetIn } from "./package.js";

/** `name` has the file's folders too. */
export interface Given {
  file: File;
  name: string;
}

const MAX_FILES = 5000;
const MAX_BYTES = 256 << 20;

export async function read({ file, name }: Given): Promise<{ name: string; content: Uint8Array }> {
  return { name, content: new Uint8Array(await file.arrayBuffer()) };
}

async function collect(entry: FileSystemEntry, found: Given[]): Promise<void> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return void found.push({ file, name: entry.fullPath.slice(1) });
  }
  // A reader gives a folder's entries some at a time.
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  while (found.length <= MAX_FILES) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (entries.length === 0) return;
    for (const inner of entries) await collect(inner, found);
  }
}

/** Every file of a drop, with those in its folders. */
export async function dropped({ items }: DataTransfer): Promise<Given[]> {
  // The items can be read only until the first `await`.
  const tops = [...items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found: Given[] = [];
  for (const { entry, file } of tops) {
    if (entry?.isDirectory) await collect(entry, found);
    else if (file) found.push({ file, name: file.name });
  }
  return found;
}

/**
 * Says whether it has taken the files. Outside Homework it takes them only if there is a sheet or a
 * hand-in among them.
 */
export async function receive(lab: Lab, given: Given[] | Promise<Given[]>): Promise<boolean> {
  const isHere = lab.view === "homework";
  try {
    const all = await given;
    if (all.length > MAX_FILES || all.reduce((sum, { file }) => sum + file.size, 0) > MAX_BYTES)
      throw new Error("That is over 5,000 files or 256 MB. Choose only the hand-ins.");
    if (all.length === 0) throw new Error("There are no files in it.");
    const files = await Promise.all(all.map(read));
    const isLoose = ({ name }: { name: string }): boolean => !name.includes("/");
    const sheets = files.filter(isLoose).flatMap((file) => {
      const sheet = sheetIn(lab.engine, file.content);
      return sheet ? [{ file, sheet }] : [];
    });
    if (!isHere) {
      const hasHomework =
        sheets.length > 0 || files.some(({ content }) => lab.engine.recogniseHomework(content));
      if (!hasHomework || !lab.shows("views")) return false;
    }
    lab.change({ view: "homework" });

    const building = lab.use(Building);
    const marking = lab.use(Marking);
    const own = sheets.length === 1 ? sheets[0] : undefined;
    const opens =
      own &&
      (files.length === 1 || !building.draft?.items.length || building.isSame(building.draft, own.sheet));
    const open = (sheet: string): boolean => {
      building.open(sheet);
      return true;
    };
    if (opens && !lab.attempt(() => open(own.sheet), `${own.file.name} could not be opened. `)) return true;
    const handIns = files.filter((file) => !opens || file !== own.file);
    const others = files.filter((file) => file !== own?.file);
    marking.offered.value = own && !opens ? { ...own, others } : undefined;
    if (handIns.length > 0) building.go({ step: "Mark" });
    if (building.place.value.step === "Mark") marking.add(handIns);
    if (!building.draft) lab.say("Now open the sheet that these hand-ins belong to.");
  } catch (error) {
    if (!isHere && !isCrash(error)) return false;
    lab.fail(error);
  }
  return true;
}
