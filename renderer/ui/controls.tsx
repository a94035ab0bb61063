import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

export function IconButton({
  icon: Icon,
  label,
  ...rest
}: { icon: LucideIcon; label: string } & ComponentProps<'button'>): ReactNode {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

interface Choice<Value extends string> {
  label: string;
  value: Value;
  options: Record<Value, string>;
  onChange(value: NoInfer<Value>): void;
}

export function Segmented<Value extends string>({ label, value, options, onChange }: Choice<Value>): ReactNode {
  return (
    <div className="segmented" role="group" aria-label={label}>
      {(Object.entries(options) as [Value, string][]).map(([key, text]) => (
        <button key={key} type="button" aria-pressed={key === value} onClick={() => onChange(key)}>
          {text}
        </button>
      ))}
    </div>
  );
}

export function Select<Value extends string>({ label, value, options, onChange }: Choice<Value>): ReactNode {
  return (
    <select aria-label={label} value={value} onChange={({ target }) => onChange(target.value as Value)}>
      {Object.entries<string>(options).map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}

type Overriding<Props> = Props & Omit<ComponentProps<'input'>, keyof Props>;

export function Slider({
  label,
  onChange,
  ...rest
}: Overriding<{ label: string; onChange(value: number): void }>): ReactNode {
  return (
    <input
      type="range"
      aria-label={label}
      title={label}
      onChange={({ target }) => onChange(target.valueAsNumber)}
      {...rest}
    />
  );
}

export function Check({
  children,
  onChange,
  type = 'checkbox',
  ...rest
}: Overriding<{ children: ReactNode; onChange(checked: boolean): void }>): ReactNode {
  return (
    <label className="check">
      <input type={type} onChange={({ target }) => onChange(target.checked)} {...rest} />
      <span>{children}</span>
    </label>
  );
}

export function EmptyState({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty-state">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}
