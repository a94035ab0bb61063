import { create } from 'zustand';
import type { PathProblem } from '../../shared/model.ts';
import { someNames } from '../../shared/words.ts';

export interface Toast {
  text: string;
  /** It stays until it is dismissed. */
  isProblem?: boolean;
  action?: { label: string; run(): unknown };
}

export interface Question {
  title: string;
  text: string;
  verb: string;
}

export interface Report {
  title: string;
  sections: Record<string, PathProblem[]>;
}

export type Notice = Toast & { id: number; at: number; isShown: boolean };

interface Notices {
  /** Oldest first. They stay here after their toasts have gone. */
  notices: Notice[];
  question: (Question & { answer(isYes: boolean): void }) | null;
  report: Report | null;
}

const TOAST_MS = 7000;
const MOST_KEPT = 200;
let nextId = 0;

export const useNotices = create<Notices>(() => ({ notices: [], question: null, report: null }));

function amend(id: number, changes: Partial<Notice>): void {
  useNotices.setState(({ notices }) => ({
    notices: notices.map((each) => (each.id === id ? { ...each, ...changes } : each)),
  }));
}

export const dismiss = (id: number): void => amend(id, { isShown: false });

/** For a notice that is no longer true. */
export const retract = (id: number, text: string): void => amend(id, { text, action: undefined, isShown: false });

/** Returns its id. It takes the place of the notice named, which was an earlier word on the same matter. */
export function toast(message: Toast, replaces?: number): number {
  const id = nextId++;
  useNotices.setState(({ notices }) => {
    const others = notices
      .filter((other) => other.id !== replaces)
      .map((other) => (other.text === message.text ? { ...other, isShown: false } : other));
    return { notices: [...others, { ...message, id, at: Date.now(), isShown: true }].slice(-MOST_KEPT) };
  });
  if (!message.isProblem) setTimeout(() => dismiss(id), TOAST_MS);
  return id;
}

/** With `isKept`, it can be opened again from the list of notices. */
export function showReport(report: Report, { isKept = false } = {}): void {
  useNotices.setState({ report });
  if (!isKept) return;
  const sections = Object.entries(report.sections).filter(([, { length }]) => length > 0);
  const text = sections
    .map(([heading, problems]) => `${heading}: ${someNames(problems.map(({ path }) => path))}`)
    .join('. ');
  dismiss(toast({ text, isProblem: true, action: { label: 'Details', run: () => showReport(report) } }));
}

export async function confirm(question: Question): Promise<boolean> {
  const isYes = await new Promise<boolean>((answer) => useNotices.setState({ question: { ...question, answer } }));
  useNotices.setState({ question: null });
  return isYes;
}
