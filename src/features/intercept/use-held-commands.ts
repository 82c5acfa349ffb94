import type { HeldView } from '../../core/engine/intercept/views';
import { oneLine } from '../../core/model/phrases';
import { runCommand, useCommandHandlers, type CommandHandler } from '../../ui/commands/registry';
import { JUST_CHANGED } from '../../ui/controls/steady-button';
import { useHasSettled } from '../../ui/controls/use-steady';

/** Handles the commands that come from a shortcut or the palette, and passes each on to the current message. */
export function useHeldCommands(current: HeldView | undefined, isEmpty: boolean, focus: () => void): void {
  const hasSettled = useHasSettled(current?.id ?? '');

  function passOn(verb: 'Forward' | 'Edit' | 'Reply' | 'Drop'): CommandHandler {
    const command = `held.${verb.toLowerCase() as Lowercase<typeof verb>}` as const;
    const isDecision = verb === 'Forward' || verb === 'Drop';
    const name = current && `“${oneLine(current.label, 60)}”${isDecision ? '' : '…'}`;
    return {
      title: name && `${verb}${verb === 'Reply' ? ' to' : ''} the held ${name}`,
      subject: current?.id,
      isDisabled: isEmpty || (verb === 'Reply' && current?.isRequest === false),
      run() {
        if (!current) focus();
        if (!current || (isDecision && !hasSettled)) throw new Error(JUST_CHANGED);
        return runCommand(command, 'keyboard', current.id);
      },
    };
  }

  useCommandHandlers({
    'go.held': { isDisabled: isEmpty, run: focus },
    'held.forward': passOn('Forward'),
    'held.edit': passOn('Edit'),
    'held.reply': passOn('Reply'),
    'held.drop': passOn('Drop'),
  });
}
