import { Search } from 'lucide-react';
import type { ReactNode } from 'react';

export function SearchBox({
  id,
  value,
  onChange,
}: {
  id?: string;
  value: string;
  onChange(value: string): void;
}): ReactNode {
  return (
    <label className="search">
      <Search />
      <input
        id={id}
        type="search"
        aria-label="Search"
        placeholder="Search"
        maxLength={500}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}
