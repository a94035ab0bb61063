export interface Markup {
  markup: string;
}

type Part = Markup | Markup[] | string | number | false | undefined;

export const trusted = (markup: string): Markup => ({ markup });

function markupOf(part: Part): string {
  if (part === false || part === undefined) return '';
  if (Array.isArray(part)) return part.map(markupOf).join('');
  return typeof part === 'object'
    ? part.markup
    : String(part).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** Whatever is put in stays text, unless it is markup already. */
export function html(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return trusted(strings.map((text, index) => text.replace(/\n\s+/g, '\n') + markupOf(parts[index])).join(''));
}
