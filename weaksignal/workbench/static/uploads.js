// Sends dropped or chosen files one by one, so that a bad file costs no other.
import { fetchPage, inTurn, say, swap } from "./pages.js";

const zone = () => document.querySelector("[data-uploads]");

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((...ends) => entry.file(...ends))];
  const [reader, files] = [entry.createReader(), []];
  // A folder is handed over in batches, and the last is empty.
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const inner of batch) files.push(...(await filesIn(inner)));
  }
  return files;
}

function upload(found) {
  const { uploads, largest } = zone().dataset;
  inTurn(async () => {
    const [files, faults] = [await found, []];
    for (const [place, file] of files.entries()) {
      say(`Adding ${file.name} (${place + 1} of ${files.length})…`);
      const body = new FormData();
      body.append("files", file);
      try {
        if (file.size > largest) throw new Error(`${file.name} is over ${largest / 2 ** 20} MB, so it was not added. Split it.`);
        swap((await fetchPage(uploads, { method: "POST", body })).page, "files");
      } catch (error) {
        faults.push(error instanceof TypeError ? `${file.name} could not be sent.` : error.message);
      }
    }
    const added = files.length - faults.length;
    const more = faults.length > 3 ? [`${faults.length - 3} more were not added.`] : [];
    say([`Added ${added} ${added === 1 ? "file" : "files"}.`, ...faults.slice(0, 3), ...more].join(" "), faults.length > 0);
  });
}

document.addEventListener("change", ({ target }) => {
  if (!zone()?.contains(target)) return;
  upload([...target.files]);
  target.value = "";
});

// Anywhere on the page will do, since a browser would open a file that missed the zone.
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!zone() || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone().classList.toggle("over", name === "dragover");
    if (name !== "drop") return;
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    const found = items.map((item) => (item.webkitGetAsEntry() ? filesIn(item.webkitGetAsEntry()) : [item.getAsFile()]));
    upload(Promise.all(found).then((lists) => lists.flat()));
  });
}
