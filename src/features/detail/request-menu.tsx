import { ChevronDown } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ExchangeView } from '../../core/engine/rows/detail';
import { editRequest } from '../../state/compose/edit-request';
import { maskedCopy } from '../../state/copy';
import { engine } from '../../state/engine/client';
import type { Command } from '../../state/engine/use-runner';
import { Button } from '../../ui/controls/button';
import { Menu, type MenuItem } from '../../ui/controls/menu';
import { copyText } from '../../ui/files-and-clipboard';

interface RequestMenuProps {
  row: number;
  exchange: ExchangeView;
  run: Command['run'];
}

/** What can be done with the request that a row belongs to. */
export function RequestMenu({ row, exchange: { request, canResend }, run }: RequestMenuProps): ReactElement {
  const item = (label: string, command: () => Promise<unknown>): MenuItem => [label, () => run(command)];
  const copy = (language: 'curl' | 'fetch', withCredentials: boolean): MenuItem =>
    item(`Copy as ${language}${withCredentials ? ', with credentials' : ''}`, () =>
      copyText(withCredentials ? engine.snippet(row, language, true) : maskedCopy(row, language)),
    );
  const sending = [
    item('Resend', () => engine.resend(row)),
    item('Edit and resend', () => editRequest(request.connection, row, false)),
    item('Edit as raw bytes', () => editRequest(request.connection, row, true)),
  ];
  const copying = [copy('curl', false), copy('fetch', false), copy('curl', true), copy('fetch', true)];
  const items = [
    ...(canResend ? sending : []),
    ...(request.channel || request.method === 'SEND' ? [] : copying),
    item('Copy the payload, with secrets', () => copyText(engine.wholeText(row))),
  ];
  return (
    <Menu
      items={items}
      trigger={
        <Button>
          Reuse
          <ChevronDown size={12} />
        </Button>
      }
    />
  );
}
