import { useActions, type Action } from '../../state/actions';
import { maskedCopy } from '../../state/copy';
import { engine } from '../../state/engine/client';
import { say } from '../../state/palette';
import { useView } from '../../state/view';
import { copyText } from '../../ui/files-and-clipboard';
import { control } from '../../ui/screen-controls';
import { TABS } from './tab-names';

const DETAIL = 'section[aria-label="Detail"]';

function press(name: string): void {
  const button = control(name, DETAIL);
  if (button) button.click();
  else say(`This row has no “${name}”.`);
}

function stepTab(step: number): void {
  const tabs = [...document.querySelectorAll<HTMLElement>(`${DETAIL} [role="tab"]`)];
  tabs.at((tabs.findIndex((tab) => tab.ariaSelected === 'true') + step) % tabs.length)?.click();
}

async function copyWithSecrets(row: number): Promise<void> {
  await copyText(engine.wholeText(row));
  say('Copied the payload, with its secrets.');
}

async function connectionToResendOn(row: number): Promise<string> {
  const { exchange } = await engine.rowContext(row);
  if (!exchange?.canResend) throw new Error('This row has no request that can be sent again.');
  return exchange.request.connection;
}

async function edit(row: number, asBytes: boolean): Promise<void> {
  const { editRequest } = await import('../../state/compose/edit-request');
  await editRequest(await connectionToResendOn(row), row, asBytes);
}

export function useRowActions(): void {
  const isDisabled = useView((view) => view.selectedRow === undefined);
  const action = (title: string, run: (row: number) => unknown, keys?: string): Action => ({
    title,
    keys,
    isDisabled,
    run: () => run(useView.getState().selectedRow!),
  });
  useActions('Row', [
    action('Next tab of the detail', () => stepTab(1), 'v'),
    action('Previous tab of the detail', () => stepTab(-1), 'Shift+V'),
    ...TABS.map((tab) => action(`Detail: ${tab}`, () => press(tab))),
    action('Copy the payload', (row) => copyText(maskedCopy(row, 'payload')), 'Alt+P'),
    action('Copy the payload, with secrets', copyWithSecrets),
    ...(['curl', 'fetch'] as const).map((language) =>
      action(`Copy as ${language}`, (row) => copyText(maskedCopy(row, language))),
    ),
    action('Save the payload', () => press('Save')),
    action('Resend', (row) => connectionToResendOn(row).then(() => engine.resend(row)), 'Alt+R'),
    action('Edit and resend', (row) => edit(row, false)),
    action('Edit as raw bytes', (row) => edit(row, true)),
  ]);
}
