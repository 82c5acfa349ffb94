import { useQuery } from '@tanstack/react-query';
import type { ActionKind } from '../../core/capture/records';
import type { OperationAtHand } from '../../core/engine/operations/focus';
import { ACTION_LABELS } from '../../core/model/operations/action';
import { oneLine } from '../../core/model/phrases';
import { useActions } from '../../state/actions';
import { engine } from '../../state/engine/client';
import { LIVE } from '../../state/engine/query-client';
import { say, usePalette } from '../../state/palette';
import { useView } from '../../state/view';
import { SUBMIT_SHORTCUT } from '../../ui/keyboard/conventions';
import { find, whenShown } from '../../ui/screen-controls';

const KEYS: [ActionKind, string][] = [
  ['approve', 'Alt+Y'],
  ['decline', 'Alt+N'],
  ['steer', 'Alt+S'],
  ['cancel', 'Alt+C'],
];

const focusedOperation = (): string | undefined =>
  document.activeElement?.closest<HTMLElement>('[data-operation]')?.dataset.operation;

/** Noted before the palette takes the focus. */
let focusedAtOpening: string | undefined;
usePalette.subscribe((now, before) => {
  if (now.overlay && !before.overlay) focusedAtOpening = focusedOperation();
});

const atHand = (focused: string | undefined): Promise<OperationAtHand | null> =>
  engine.operationAtHand(focused, useView.getState().selectedRow);

const nameOf = ({ title }: OperationAtHand): string => `“${oneLine(title, 60)}”`;

/** Each presses its card's own button, so that it sends what the card's fields hold. */
export function useTaskActions(scrollTo: (index: number) => void): void {
  const isListed = usePalette(({ overlay }) => overlay === 'commands');
  const { data } = useQuery({
    queryKey: [LIVE, 'at hand', isListed],
    queryFn: () => atHand(focusedAtOpening),
    enabled: isListed,
  });
  const listed = isListed ? data : undefined;

  async function act(kind: ActionKind): Promise<void> {
    const operation = listed ?? (await atHand(focusedOperation()));
    if (!operation) return say(`There is no unfinished operation to ${kind}.`);
    const refuse = (): void => say(`${nameOf(operation)} has no ${ACTION_LABELS[kind]} now.`);
    if (!operation.effects[kind]) return refuse();
    const selector = `article[data-operation="${operation.id}"]`;
    scrollTo(operation.index);
    // Not for the one button, which might come with a question that the user has not seen.
    await whenShown(() => find(`${selector} [data-action]`));
    const card = find(selector)!;
    const button = find(`[data-action="${kind}"]`, card);
    if (!button) return refuse();
    const form = (): HTMLElement | undefined => find('[aria-label="Reply"], [data-steering]', card);
    if (kind !== 'steer' || form()?.contains(document.activeElement)) {
      button.click();
      return say(`${ACTION_LABELS[kind]} pressed on ${nameOf(operation)}.`);
    }
    // Steering takes words or new arguments first. Where their form is folded, the button only opens it.
    if (!form()) button.click();
    const shown = await whenShown(form);
    const field = shown.matches('input') ? shown : find('input, textarea, select', shown);
    (field ?? button).focus();
    say(`${field ? `Type, and then ${SUBMIT_SHORTCUT}` : 'Enter'} steers ${nameOf(operation)}.`);
  }

  useActions(
    'Task',
    KEYS.map(([kind, keys]) => ({
      title: `${ACTION_LABELS[kind]} ${listed ? nameOf(listed) : 'the task at hand'}${kind === 'steer' ? '…' : ''}`,
      keys,
      isDisabled: isListed && !listed?.effects[kind],
      run: () => act(kind),
    })),
  );
}
