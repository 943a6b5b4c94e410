// Zips, written and read by Python's library, which shares nothing with the engine's.
import { execFileSync } from "node:child_process";

const python = (code, input) =>
  execFileSync("python3", ["-c", `import io, json, sys, zipfile\n${code}`], { input, maxBuffer: 1 << 26 });

/** `files` has a text for each name. */
export function zip(files, method = "DEFLATED") {
  const code = `bytes = io.BytesIO()
with zipfile.ZipFile(bytes, "w") as zip:
    for name, text in json.load(sys.stdin.buffer).items():
        zip.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_${method})
sys.stdout.buffer.write(bytes.getvalue())`;
  return python(code, JSON.stringify(files));
}

export function unzip(bytes) {
  const code = `zip = zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read()))
json.dump({name: zip.read(name).decode() for name in zip.namelist()}, sys.stdout)`;
  return JSON.parse(python(code, bytes));
}
