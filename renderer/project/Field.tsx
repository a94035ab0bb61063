import type { ReactNode } from 'react';

interface Props {
  label: string;
  value?: string;
  placeholder?: string;
  hint?: string;
  onChange(text: string): void;
}

export function Field({ label, value = '', placeholder, hint, onChange }: Props): ReactNode {
  return (
    <label title={hint}>
      <span>{label}</span>
      <input type="text" value={value} placeholder={placeholder} onChange={({ target }) => onChange(target.value)} />
    </label>
  );
}
