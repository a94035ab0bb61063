import { useEffect, useState } from 'react';

/** Whole seconds since `marker` last changed. */
export function useSecondsSince(marker: unknown): number {
  const [count, setCount] = useState({ marker, seconds: 0 });
  useEffect(() => {
    let seconds = 0;
    const timer = setInterval(() => setCount({ marker, seconds: ++seconds }), 1000);
    return () => clearInterval(timer);
  }, [marker]);
  return count.marker === marker ? count.seconds : 0;
}
