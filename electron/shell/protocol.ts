import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol } from 'electron';
import { messageOf } from '../../shared/errors.ts';
import { parseMediaUrl, SCHEME } from '../../shared/media.ts';
import type { Host } from './host.ts';

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  `img-src ${SCHEME}:`,
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');
const PAGE_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

async function pageFile(pathname: string): Promise<Response> {
  const file = pathname === '/' ? 'index.html' : /^\/(assets\/[\w-]+\.\w+)$/.exec(pathname)?.[1];
  const type = file && PAGE_TYPES[extname(file)];
  if (!type) throw new Error('Not part of the app.');
  const headers = { 'Content-Type': `${type}; charset=utf-8`, 'Content-Security-Policy': CONTENT_SECURITY_POLICY };
  return new Response(await readFile(join(import.meta.dirname, '../renderer', file)), { headers });
}

async function picture(host: Host, url: URL): Promise<Response> {
  const [request, { pictures, project }] = [parseMediaUrl(url), host.library];
  const { bytes, format } = await (request.kind === 'trial'
    ? project!.trialPicture(request)
    : pictures.picture(request));
  const headers = {
    'Content-Type': `image/${format}`,
    'Cache-Control': 'max-age=31536000, immutable',
    'X-Content-Type-Options': 'nosniff',
  };
  return new Response(bytes as Uint8Array<ArrayBuffer>, { headers });
}

/** Call before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function serveScheme(host: Host): void {
  protocol.handle(SCHEME, ({ url }) => {
    const address = new URL(url);
    const response = address.hostname === 'media' ? picture(host, address) : pageFile(address.pathname);
    return response.catch(
      (error: unknown) => new Response(messageOf(error), { status: 404, headers: { 'Content-Type': 'text/plain' } }),
    );
  });
}
