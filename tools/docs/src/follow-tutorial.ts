// Follows a tutorial as its reader would, and gives back the page and its pictures as they came out.
import { execFile } from "node:child_process";
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";

export interface FollowedTutorial {
  /** The page, with what the commands printed in place of the output that it showed. */
  page: string;
  /** The text of each SVG picture, by the path that the page links to. */
  pictures: Map<string, string>;
  /** The numbers in bold that none of the commands printed. */
  unprintedNumbers: string[];
}

/** A block of code, with the paragraph before it, and the `text` block of its output if one follows. */
const STEP = /^((?:.+\n)*)\n```(.*)\n([\s\S]*?)^```\n(?:\n```text\n[\s\S]*?^```\n)?/gm;
/** A picture's title names the file that it is, or the report and the heading that it stands under. */
const PICTURE = /\]\((\S+\.svg) "([^":]+)(?:: ([^"]+))?"\)/g;
const NUMBER = /\d+(?:[.,]\d+)*/g;

/**
 * Runs the `sh` blocks of a page in `folder`, in order, and saves each block that the page says to save. Blocks marked
 * `no-run`, such as downloads, are left to the caller.
 */
export async function followTutorial(text: string, folder: string): Promise<FollowedTutorial> {
  let page = "";
  let printed = "";
  let copiedTo = 0;
  for (const { 0: whole, 1: paragraph, 2: language, 3: code, index } of text.matchAll(STEP)) {
    const file = /\bas\s`([^`]+)`[^`]*:\n$/.exec(paragraph)?.[1];
    if (file) writeFileSync(join(folder, file), code);
    if (file || language !== "sh") continue;
    const output = await runInTerminal(code, folder);
    page += `${text.slice(copiedTo, index)}${paragraph}\n\`\`\`sh\n${code}\`\`\`\n`;
    if (output) page += `\n\`\`\`text\n${output}\n\`\`\`\n`;
    printed += `${output}\n`;
    copiedTo = index + whole.length;
  }
  const printedNumbers = new Set(printed.match(NUMBER));
  const boldNumbers = (text.match(/\*\*[^*]+\*\*/g) ?? []).flatMap((bold) => bold.match(NUMBER) ?? []);
  const pictures = [...text.matchAll(PICTURE)];
  return {
    page: page + text.slice(copiedTo),
    pictures: new Map(
      pictures.map(([, link, file, heading]) => [link, pictureIn(join(folder, file), heading)]),
    ),
    unprintedNumbers: boldNumbers.filter((number) => !printedNumbers.has(number)),
  };
}

/** What some commands print on both streams, as if `folder` were in the reader's home. */
async function runInTerminal(commands: string, folder: string): Promise<string> {
  const { stdout } = await promisify(execFile)("bash", ["-euo", "pipefail", "-c", `exec 2>&1\n${commands}`], {
    cwd: folder,
    // npx must find the command in the folder, and never fetch one.
    env: { ...process.env, npm_config_offline: "true", npm_config_loglevel: "error" },
  }).catch((error: { stdout: string }) => {
    throw new Error(`${commands}failed with:\n${error.stdout}`);
  });
  return stdout.replaceAll(realpathSync(folder), `/home/you/${basename(folder)}`).trimEnd();
}

function pictureIn(file: string, heading: string | undefined): string {
  const text = readFileSync(file, "utf8");
  const start = heading === undefined ? 0 : text.indexOf(`>${heading}</h`);
  if (start < 0) throw new Error(`${file} has no heading "${heading}".`);
  const svg = text.slice(text.indexOf("<svg", start), text.indexOf("</svg>", start));
  // A chart has no background of its own, and would be unreadable on a dark page.
  const content = svg.replace(
    /^<svg( xmlns="[^"]*")?([^>]*)>/,
    '$2><rect width="100%" height="100%" fill="white"/>',
  );
  return `<svg xmlns="http://www.w3.org/2000/svg"${content}</svg>\n`;
}
