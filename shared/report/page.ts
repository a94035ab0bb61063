import type { Size } from '../model.ts';
import type { Role } from '../roles.ts';
import { counted, formatCount, formatSize } from '../words.ts';
import { html, trusted, type Markup } from './markup.ts';
import type { Changes, Cost, Finding, Fit, ProjectReport, TargetReport } from './model.ts';
import { PAGE_SCRIPT, PAGE_STYLE } from './page-assets.ts';
import {
  describeChanges,
  describeDismissed,
  describeFit,
  describeSaving,
  describeSources,
  describeStanding,
  findingLabels,
  formatDownload,
  formatMemory,
  groupLabels,
  isOver,
  NO_WASTE,
  signed,
} from './words.ts';

/** A changed picture. `before` and `after` are data URLs. */
export interface Wipe {
  file: string;
  role: Role;
  before: Size & { url: string };
  after: Size & { url: string };
}

const MOST_ROWS = 500;

function table<Row>(
  headings: string[],
  rows: Row[],
  cellsOf: (row: Row) => (string | Markup)[],
  kind = 'costs',
): Markup {
  const more = rows.length - MOST_ROWS;
  return html`<table class="${kind}">
      <tr>
        ${headings.map((heading) => html`<th>${heading}</th>`)}
      </tr>
      ${rows.slice(0, MOST_ROWS).map(
        (row) =>
          html`<tr>
            ${cellsOf(row).map((cell) => html`<td>${cell}</td>`)}
          </tr>`,
      )}
    </table>
    ${more > 0 && html`<p class="note">And ${formatCount(more)} more.</p>`}`;
}

const costTable = <Row extends Cost>(heading: string, rows: Row[], nameOf: (row: Row) => string): Markup =>
  html`<div>
    ${table([heading, 'GPU memory', 'Download'], rows, (row) => [nameOf(row), formatMemory(row.gpuBytes), formatDownload(row.bytes)])}
  </div>`;

function findingsPart(findings: Finding[]): Markup {
  if (findings.length === 0) return html`<p>${NO_WASTE}</p>`;
  const cellsOf = (finding: Finding): (string | Markup)[] => {
    const { kind, sources, message, advice } = finding;
    return [
      findingLabels[kind],
      html`<b>${describeSources(sources, 8)}</b><br /><span class="note">${message} ${advice}</span>`,
      describeSaving(finding),
    ];
  };
  return table(['Finding', 'Sources', 'Would save'], findings, cellsOf, 'findings');
}

function wipePart({ file, role, before, after }: Wipe): Markup {
  return html`<figure>
    <div class="wipe ${role}">
      <img src="${after.url}" alt="After" /><img src="${before.url}" alt="Before" />
      <input type="range" aria-label="Wipe between the two versions of ${file}" />
    </div>
    <figcaption>
      <span class="note">Before, ${formatSize(before)}</span><span class="note">After, ${formatSize(after)}</span
      ><b>${file}</b>
    </figcaption>
  </figure>`;
}

function changesPart(changes: Changes, wipes: Wipe[]): Markup {
  const rest = changes.changed.length - wipes.length;
  return html`<h3>Changes</h3>
    <p>${describeChanges(changes)}.</p>
    ${changes.files.length > 0 && table(['File', 'Change', 'GPU memory', 'Download'], changes.files, ({ file, change, gpuBytes, bytes }) => [file, change, signed(gpuBytes, formatMemory), signed(bytes, formatDownload)])}
    <div class="wipes">${wipes.map(wipePart)}</div>
    ${rest > 0 && html`<p class="note">No wipe for ${counted(rest, 'changed file')}: a wipe needs a picture whose earlier version the library holds.</p>`}`;
}

function fitPart(fit: Fit): Markup {
  return html`<h3>Fit to budget</h3>
    <p>${describeFit(fit)}</p>
    ${fit.limits.length > 0 && table(['Source', 'Longest side', 'Would save'], fit.limits, ({ sources, maxSize, savesGpuBytes }) => [sources.join(', '), `${maxSize} px`, formatMemory(savesGpuBytes)])}`;
}

function targetPart(target: TargetReport, wipes: Wipe[]): Markup {
  const { name, gpuBytes, bytes, budget, fileCount, findings, dismissed, changes, fit, assumptions } = target;
  const standing = isOver(target) ? 'over' : 'under';
  return html`<section>
    <h2>${name}</h2>
    <p class="totals">
      <span><b>${formatMemory(gpuBytes)}</b> of GPU memory</span><span><b>${formatDownload(bytes)}</b> to download</span
      ><span>${counted(fileCount, 'file')}</span>
    </p>
    ${budget !== null && html`<p class="${standing}"><progress max="${budget}" value="${gpuBytes}" aria-label="Budget used"></progress>${isOver(target) ? '▲' : '✓'} ${describeStanding(target)}</p>`}
    ${changes && changesPart(changes, wipes)}
    <h3>Waste</h3>
    ${findingsPart(findings)} ${dismissed.length > 0 && html`<p class="note">${describeDismissed(dismissed)}</p>`}
    ${fit && fitPart(fit)}
    <h3>Cost</h3>
    <div class="columns">
      ${costTable('Folder', target.folders, ({ path }) => path)}
      ${costTable('Role', target.roles, ({ role }) => groupLabels[role])}
      ${costTable('Largest files', target.largest, ({ file }) => file)}
    </div>
    ${assumptions.map((sentence) => html`<p class="note">${sentence}</p>`)}
  </section>`;
}

/** One page that needs no other file. `scriptHash` is the SHA-256 of `PAGE_SCRIPT`, in base 64. */
export function reportPage(
  project: string,
  { targets, errors }: ProjectReport,
  wipes: Map<string, Wipe[]>,
  scriptHash: string,
): string {
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'`;
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <meta name="viewport" content="width=device-width" />
        <title>Art report: ${project}</title>
        ${trusted(`<style>${PAGE_STYLE}</style>`)}
      </head>
      <body>
        <main>
          <h1>Art report: ${project}</h1>
          ${
            errors.length > 0 &&
            html`<section>
              <h2 class="over">▲ ${counted(errors.length, 'file')} failed</h2>
              ${table(['Source', 'Reason'], errors, ({ source, message }) => [source, message], 'errors')}
            </section>`
          }
          ${targets.map((target) => targetPart(target, wipes.get(target.name) ?? []))}
        </main>
        ${trusted(`<script>${PAGE_SCRIPT}</script>`)}
      </body>
    </html>`.markup;
}
