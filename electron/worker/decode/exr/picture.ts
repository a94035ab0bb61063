import { omitting } from '../omissions.ts';
import { layerOf, type Channel, type Part } from './header.ts';

/** The channels of one layer of one part that are read. */
export interface Picture {
  part: Part;
  /** One for grey, two for red and green, or three. */
  colours: Channel[];
  alpha: Channel | undefined;
  /** The colours are luminance and two ratios to it. */
  isChroma: boolean;
}

const CHROMA = ['Y', 'RY', 'BY'];
const COLOUR_SETS = [
  ['R', 'G', 'B'],
  ['RED', 'GREEN', 'BLUE'],
  CHROMA,
  ['X', 'Y', 'Z'],
  ['R', 'G'],
  ['X', 'Y'],
  ['U', 'V'],
  ['Y'],
  ['R'],
];
const NAMED_AT_MOST = 4;

const endingOf = (channel: Channel): string => channel.name.slice(layerOf(channel).length).toUpperCase();

/** The unnamed layer is the main one, and Blender calls the finished render "Combined". */
function rankOf(layer: string): number {
  return layer === '' ? 0 : layer.endsWith('Combined.') ? 1 : 2;
}

export function pictureOf(parts: Part[]): Picture {
  const layers = parts
    .flatMap((part) => [...Map.groupBy(part.channels, layerOf)].map(([name, channels]) => ({ part, name, channels })))
    .toSorted((first, second) => rankOf(first.name) - rankOf(second.name));
  const alphaOf = (channels: Channel[]): Channel | undefined =>
    channels.find((channel) => ['A', 'ALPHA'].includes(endingOf(channel)));
  for (const { part, channels } of layers) {
    for (const names of COLOUR_SETS) {
      const colours = names.flatMap((name) => channels.find((channel) => endingOf(channel) === name) ?? []);
      if (colours.length === names.length)
        return { part, colours, alpha: alphaOf(channels), isChroma: names === CHROMA };
    }
  }
  const { part, channels } = layers[0]!;
  const alpha = channels.length > 1 ? alphaOf(channels) : undefined;
  return { part, colours: [channels.find((channel) => channel !== alpha)!], alpha, isChroma: false };
}

export function omissionOf(parts: Part[], { part, colours, alpha }: Picture): { omitted?: string } {
  const unread = part.channels.filter((channel) => channel !== alpha && !colours.includes(channel));
  const names = [...new Set(unread.map((channel) => layerOf(channel).slice(0, -1) || channel.name))];
  const more = names.length > NAMED_AT_MOST ? ` and ${names.length - NAMED_AT_MOST} more` : '';
  return omitting(
    parts.length > 1 && `Only part ${parts.indexOf(part) + 1} of this EXR's ${parts.length} parts is used.`,
    names.length > 0 &&
      `These layers or channels of the EXR are left out: ${names.slice(0, NAMED_AT_MOST).join(', ')}${more}.`,
  );
}
