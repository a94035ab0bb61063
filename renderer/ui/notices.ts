import { create } from 'zustand';
import type { PathProblem } from '../../shared/model.ts';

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

interface Notices {
  toasts: (Toast & { id: number })[];
  question: (Question & { answer(isYes: boolean): void }) | null;
  report: Report | null;
}

const TOAST_MS = 7000;
const MOST_TOASTS = 3;
let nextId = 0;

export const useNotices = create<Notices>(() => ({ toasts: [], question: null, report: null }));

export function dismiss(id: number): void {
  useNotices.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.id !== id) }));
}

/** Returns its id. */
export function toast(message: Toast): number {
  const id = nextId++;
  useNotices.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ text }) => text !== message.text), { ...message, id }].slice(-MOST_TOASTS),
  }));
  if (!message.isProblem) setTimeout(() => dismiss(id), TOAST_MS);
  return id;
}

export function showReport(report: Report): void {
  useNotices.setState({ report });
}

export async function confirm(question: Question): Promise<boolean> {
  const isYes = await new Promise<boolean>((answer) => useNotices.setState({ question: { ...question, answer } }));
  useNotices.setState({ question: null });
  return isYes;
}
