export function unreadChannels(count: number): string | undefined {
  if (count < 1) return undefined;
  return count === 1 ? 'One further channel is left out.' : `${count} further channels are left out.`;
}

/** To spread into an `OpenedImage`. */
export function omitting(...sentences: (string | false | undefined)[]): { omitted?: string } {
  const omitted = sentences.filter(Boolean).join(' ');
  return omitted ? { omitted } : {};
}
