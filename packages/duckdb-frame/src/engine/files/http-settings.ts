// DuckDB's httpfs makes requests of its own. These go through the same proxy, and trust the same authorities, as ours.
import { readFile, writeFile } from "node:fs/promises";
import { unescape as decodeLeniently } from "node:querystring";
import { proxyFor } from "@duckomics/core";
import type { Session } from "../session/session.js";
import { id, sql } from "../sql/nodes.js";

let secretsCreated = 0;
const sessionsWithCertificates = new WeakSet<Session>();

/** Lets DuckDB reach the files whose addresses start with `scope`. `server` is the URL of the server that has them. */
export async function prepareHttp(session: Session, scope: string, server: string): Promise<void> {
  await session.loadExtension("httpfs");
  await shareProxy(session, scope, server);
  await shareCertificates(session);
}

/** By itself, DuckDB sends every request to `HTTP_PROXY`, whatever `HTTPS_PROXY` and `NO_PROXY` say. */
async function shareProxy(session: Session, scope: string, server: string): Promise<void> {
  const proxy = proxyFor(server);
  const [user, password] = [proxy?.username, proxy?.password].map((text = "") => decodeLeniently(text));
  const host = proxy ? `${proxy.hostname}:${proxy.port || 80}` : "";
  // DuckDB fails on a login in the variable before it looks at any secret.
  if (process.env.HTTP_PROXY?.includes("@")) await session.run(sql`SET GLOBAL http_proxy = ''`);
  await session.run(sql`
    CREATE TEMPORARY SECRET ${id(`proxy_${++secretsCreated}`)} (TYPE http, SCOPE ${scope},
      HTTP_PROXY ${host}, HTTP_PROXY_USERNAME ${user}, HTTP_PROXY_PASSWORD ${password})`);
}

async function shareCertificates(session: Session): Promise<void> {
  const file = process.env.NODE_EXTRA_CA_CERTS;
  // Node warns of a file that it cannot read, and goes on without it.
  const extra = file && (await readFile(file, "utf8").catch(() => undefined));
  if (!extra || sessionsWithCertificates.has(session)) return;
  const { rootCertificates } = await import("node:tls");
  const bundle = session.tempPath(".pem");
  await writeFile(bundle, [...rootCertificates, extra].join("\n"));
  await session.run(sql`SET GLOBAL ca_cert_file = ${bundle}`);
  sessionsWithCertificates.add(session);
}
