import { Check, Hourglass, Package, TriangleAlert } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { TargetState } from '../../shared/project/model.ts';
import { costOf } from '../../shared/report/budget.ts';
import type { ListedFile } from '../../shared/report/model.ts';
import { formatCost, formatMemory, groupLabels, isOver } from '../../shared/report/words.ts';
import { setScope, showBudgetOf, useScope } from './scope.ts';

function TargetItem({ target, isCurrent }: { target: TargetState; isCurrent: boolean }): ReactNode {
  const { name, gpuBytes, budget } = target;
  const isBuilding = target.status === 'building';
  const Icon = isBuilding ? Hourglass : budget === null ? Package : isOver(target) ? TriangleAlert : Check;
  return (
    <button className="nav-item budget-target" aria-current={isCurrent} onClick={() => showBudgetOf(name)}>
      <Icon />
      <span className="grow">
        <span className="ellipsis">{name}</span>
        <small className="ellipsis">
          {isBuilding ? 'Building' : formatMemory(gpuBytes) + (budget === null ? '' : ` of ${formatMemory(budget)}`)}
          {isOver(target) && <span className="unseen">, over budget</span>}
        </small>
      </span>
    </button>
  );
}

/** `files` are those of the open folder. */
export function BudgetSidebar({
  targets,
  current,
  files,
}: {
  targets: TargetState[];
  current: string;
  files: ListedFile[];
}): ReactNode {
  const { role: chosen, measure } = useScope();
  const roles = useMemo(
    () =>
      [...Map.groupBy(files, ({ role }) => role)]
        .map(([role, group]) => ({ role, cost: costOf(group)[measure] }))
        .sort((a, b) => b.cost - a.cost),
    [files, measure],
  );
  return (
    <nav className="sidebar" aria-label="Targets and roles">
      <div className="sidebar-scroll">
        <h2>Targets</h2>
        {targets.map((target) => (
          <TargetItem key={target.name} target={target} isCurrent={target.name === current} />
        ))}
        <section>
          <h2>Roles</h2>
          {roles.map(({ role, cost }) => (
            <button
              key={role}
              className="nav-item"
              title={groupLabels[role]}
              aria-current={role === chosen}
              onClick={() => setScope({ role: role === chosen ? undefined : role })}
            >
              <i className="swatch" data-role={role} />
              <span className="ellipsis grow">{groupLabels[role]}</span> <small>{formatCost(cost, measure)}</small>
            </button>
          ))}
        </section>
      </div>
    </nav>
  );
}
