import { app } from 'electron';
import { SCHEME } from '../../shared/media.ts';

/** Set by `npm run dev`. A packaged app never loads a page from a server. */
export const devServer = app.isPackaged ? undefined : process.env.ARTKILN_DEV_SERVER;

export const pageUrl = devServer ?? `${SCHEME}://app/`;
