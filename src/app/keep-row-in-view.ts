import { revealRow, useView } from '../state/view';
import { find } from '../ui/screen-controls';

/** The list takes this many to learn of its new height and to scroll by it. */
const SETTLING_FRAMES = 4;

function isSelectedRowInView(): boolean {
  const row = find('[aria-label="Timeline"] [role="row"][aria-selected="true"]');
  if (!row) return false;
  const { top, bottom } = row.getBoundingClientRect();
  const list = row.closest('[role="rowgroup"]')!.getBoundingClientRect();
  return top >= list.top - 1 && bottom <= list.bottom + 1;
}

/** Call it before the timeline is resized. A selected row that is in view comes back if it is pushed out. */
export async function keepRowInView(): Promise<void> {
  if (!isSelectedRowInView()) return;
  const row = useView.getState().selectedRow!;
  for (let frame = 0; frame < SETTLING_FRAMES; frame++) await new Promise(requestAnimationFrame);
  if (useView.getState().selectedRow === row && !isSelectedRowInView()) revealRow(row);
}
