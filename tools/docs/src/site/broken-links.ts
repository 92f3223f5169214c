import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface BrokenLink {
  page: string;
  link: string;
}

/** Stands for the site's own address, so that URL can resolve relative links. */
const ORIGIN = "http://site.invalid";

/** The links and images of a built site that lead to no file, or to no anchor in it. Other sites are not asked. */
export function brokenLinks(site: string): BrokenLink[] {
  const pages = readdirSync(site, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".html"))
    .map((path) => ({ path, html: readFileSync(join(site, path), "utf8") }));
  const anchors = new Map(pages.map(({ path, html }) => [path, new Set(html.match(/(?<= id=")[^"]+/g))]));

  const isBroken = (link: string, page: string): boolean => {
    const { origin, pathname, hash } = new URL(link, `${ORIGIN}/${page}`);
    if (origin !== ORIGIN) return false;
    const path = decodeURIComponent(pathname).replace(/\/$/, "/index.html").slice(1);
    const ids = anchors.get(path);
    return ids ? hash !== "" && !ids.has(decodeURIComponent(hash.slice(1))) : !existsSync(join(site, path));
  };
  return pages.flatMap(({ path, html }) => {
    const links = [...html.matchAll(/<(?:a|img)(?: [^>]*?)? (?:href|src)="([^"]*)"/g)].map(
      ([, link]) => link,
    );
    return [...new Set(links)].filter((link) => isBroken(link, path)).map((link) => ({ page: path, link }));
  });
}
