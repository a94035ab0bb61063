export const PAGE_SCRIPT = `addEventListener('input', ({ target }) => target.parentNode.style.setProperty('--at', target.value + '%'));`;

export const PAGE_STYLE = `
:root { color-scheme: light dark; font: 14px/1.45 system-ui, sans-serif; color: light-dark(#1c1c1c, #ececec); background: light-dark(#fff, #1b1b1b);
  --line: light-dark(#dcdcdc, #383838); --muted: light-dark(#5c5c5c, #ababab) }
main { max-width: 1080px; margin: auto; padding: 8px 16px; overflow-wrap: anywhere }
h1 { font-size: 20px }
h2 { margin: 0; font-size: 18px }
h3 { margin: 24px 0 6px; font-size: 15px }
b { font-weight: 600 }
section { margin: 16px 0; padding: 20px; border: 1px solid var(--line); border-radius: 10px; background: light-dark(#f5f5f5, #242424) }
.totals { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 28px; margin: 8px 0 }
.totals b { font-size: 24px }
.over { color: light-dark(#b81e1e, #ff8f87); font-weight: 600 }
.under { color: light-dark(#15703a, #6ccf8e); font-weight: 600 }
progress { width: 240px; margin-right: 12px; accent-color: currentColor }
.note, th { color: var(--muted); font-size: 12px }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 5px 12px 5px 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top }
.costs :is(th, td):not(:first-child), .findings :is(th, td):last-child { text-align: right; white-space: nowrap }
.findings td:first-child { white-space: nowrap }
.columns, .wipes { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(420px, 100%), 1fr)); gap: 20px 32px }
figure { margin: 16px 0 0 }
figcaption { display: flex; flex-wrap: wrap; justify-content: space-between }
figcaption b { width: 100% }
.wipe { --at: 50%; position: relative; aspect-ratio: 4 / 3 }
.wipe > * { position: absolute; width: 100%; height: 100%; margin: 0 }
.wipe img { object-fit: contain; background: repeating-conic-gradient(#6e6e6e 0 25%, #7c7c7c 0 50%) 0 0 / 16px 16px }
.wipe.pixel img { image-rendering: pixelated }
.wipe img + img { clip-path: inset(0 calc(100% - var(--at)) 0 0) }
.wipe input { opacity: 0; cursor: ew-resize }
.wipe::after { content: ''; position: absolute; inset: 0 auto 0 var(--at); border-left: 2px solid #fff; box-shadow: 0 0 0 1px #0008; pointer-events: none }
.wipe:focus-within { outline: 2px solid #ff9147 }
`;
