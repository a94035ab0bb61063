import { useEffect, useState, type ReactNode } from 'react';
import { openFolder } from '../browsing/list.ts';
import { isProject } from '../ipc/api.ts';
import { importFiles } from '../ipc/importing.ts';

/** Makes the whole window a drop target. A part that takes a drop for itself prevents the event's default. */
export function DropOverlay(): ReactNode {
  const [isOver, setOver] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    function onDragOver(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.dataTransfer.dropEffect = 'copy';
      setOver(true);
    }
    function onDrop(event: DragEvent): void {
      setOver(false);
      if (event.defaultPrevented) return;
      event.preventDefault();
      if (event.dataTransfer?.files.length) void importFiles([...event.dataTransfer.files], openFolder());
    }
    window.addEventListener('dragover', onDragOver, listening);
    window.addEventListener('dragleave', ({ relatedTarget }) => relatedTarget ?? setOver(false), listening);
    window.addEventListener('drop', onDrop, listening);
    return () => listening.abort();
  }, []);

  return (
    isOver && (
      <div className="drop-overlay">
        <span>{isProject() ? `Drop to copy into ${openFolder() ?? 'the project'}` : 'Drop to import'}</span>
      </div>
    )
  );
}
