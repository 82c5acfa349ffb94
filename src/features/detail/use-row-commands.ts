import type { Language } from '../../core/engine/files/copy';
import type { PayloadView, RowContext } from '../../core/engine/rows/detail';
import { compareRow } from '../../state/compare';
import { engine } from '../../state/engine/client';
import type { RowDetails } from '../../state/engine/queries';
import { holdLike } from '../../state/intercept';
import { showResult, useView } from '../../state/view';
import { useCommandHandlers, type CommandHandler } from '../../ui/commands/registry';
import { showStatus } from '../../ui/commands/status-message';
import { copyText, download } from '../../ui/files-and-clipboard';
import { reportMasking } from '../../ui/masked-copy';

type Feature = 'exchange' | 'payload' | 'httpRequest' | 'resendable' | 'tapped';

/** What a row has to act on. It decides both which buttons the footer shows and which commands are available. */
export function featuresOf(
  { exchange, row }: RowContext,
  payload: PayloadView | null,
): Record<Feature, boolean> {
  return {
    exchange: !!exchange,
    payload: !!exchange && !!payload?.text,
    httpRequest: !!exchange && !exchange.request.channel && exchange.request.method !== 'SEND',
    resendable: !!exchange?.canResend,
    tapped: row.canIntercept,
  };
}

async function maskedText(row: number, form: 'payload' | Language): Promise<string> {
  const { text, leftOut } = await engine.maskedCopy(row, form);
  reportMasking(form === 'payload' ? 'Copied the payload' : `Copied as ${form}`, leftOut);
  return text;
}

async function copyWithSecrets(what: string, text: Promise<string>): Promise<void> {
  await copyText(text);
  showStatus(`Copied ${what}, with its secrets.`);
}

async function save(row: number): Promise<void> {
  const [{ file, leftOut }, payload] = await Promise.all([engine.maskedFile(row), engine.payload(row)]);
  download(file, `row-${row + 1}.${payload?.isJson ? 'json' : 'txt'}`);
  reportMasking('Saved the payload', leftOut);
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

/** Handles the commands that act on the selected row. */
export function useRowCommands(details: RowDetails | undefined): void {
  // A key can follow a selection faster than the row's details arrive. Until they do, every command is allowed.
  const features = details?.isCurrent ? featuresOf(details.context, details.payload) : undefined;
  const needing = (feature: Feature, run: (selected: number) => unknown): CommandHandler => ({
    isDisabled: features?.[feature] === false,
    run: () => run(useView.getState().selectedRow!),
  });

  useCommandHandlers({
    'row.copy': needing('payload', (row) => copyText(maskedText(row, 'payload'))),
    'row.save': needing('payload', save),
    'compare.row': needing('payload', compareRow),
    'row.copyWithSecrets': needing('exchange', (row) =>
      copyWithSecrets('the payload', engine.wholeText(row)),
    ),
    'row.curl': needing('httpRequest', (row) => copyText(maskedText(row, 'curl'))),
    'row.fetch': needing('httpRequest', (row) => copyText(maskedText(row, 'fetch'))),
    'row.curlWithCredentials': needing('httpRequest', (row) =>
      copyWithSecrets('the request', engine.snippet(row, 'curl', true)),
    ),
    'row.fetchWithCredentials': needing('httpRequest', (row) =>
      copyWithSecrets('the request', engine.snippet(row, 'fetch', true)),
    ),
    'row.resend': needing('resendable', (row) =>
      connectionToResendOn(row)
        .then(() => engine.resend(row))
        .then(showResult),
    ),
    'rule.fromRow': needing('tapped', (row) => holdLike(row).then(showStatus)),
    'row.edit': needing('resendable', (row) => edit(row, false)),
    'row.editBytes': needing('resendable', (row) => edit(row, true)),
  });
}
