import { prettyPrint, textAt } from '../../json/text';
import type { Setting } from '../../net/client/driver';
import { requireObjectText } from '../../net/require-json';
import { UsageError } from '../../net/usage-error';
import { LOG_LEVELS } from '../revisions';
import type { Listener } from './listener';
import type { Session } from './session';

const NOT_SET = 'not set';

export function mcpSettings(session: Session, listener: Listener, startNewSession: () => void): Setting[] {
  const { isModern, live } = session;
  const listening: Setting = {
    label: isModern ? 'Listen for list changes' : 'Keep the GET stream open',
    control: 'switch',
    value: listener.isOn ? 'on' : 'off',
    set: (value) => listener.turn(value === 'on'),
  };
  return [
    ...(listener.isNeeded ? [listening] : []),
    {
      label: 'Log level',
      hint: isModern
        ? 'Sent in _meta with every request. Without a level, the server sends no logs.'
        : 'Sends logging/setLevel.',
      control: { options: [NOT_SET, ...LOG_LEVELS] },
      value: session.logLevel ?? NOT_SET,
      set(level) {
        session.logLevel = level === NOT_SET ? undefined : level;
        sendLogLevel(session);
      },
    },
    {
      label: 'Roots',
      hint: 'One URI per line, such as file:///home/me/project. Returned when the server sends roots/list.',
      control: 'lines',
      value: session.roots.join('\n'),
      set(lines) {
        const roots = lines
          .split('\n')
          .map((uri) => uri.trim())
          .filter(Boolean);
        const bad = roots.find((uri) => !/^[a-z][\w+.-]+:/i.test(uri));
        if (bad) throw new UsageError(`“${bad}” is not a URI. A folder starts with file://.`);
        session.roots = roots;
        const isPromised = textAt(session.capabilities, 'roots', 'listChanged') === 'true';
        if (!isModern && isPromised)
          session.notify('notifications/roots/list_changed', undefined, {}, 'brief');
      },
    },
    {
      label: 'Client capabilities',
      hint: isModern
        ? 'Sent in _meta with every request.'
        : 'Sent in initialize, so a change starts a new session.',
      control: 'json',
      value: prettyPrint(session.capabilities),
      set(json) {
        live.pins.capabilities = requireObjectText(json, 'The capabilities');
        if (!isModern) startNewSession();
      },
    },
  ];
}

export function sendLogLevel(session: Session): void {
  const level = session.logLevel;
  if (level && !session.isModern) session.request('logging/setLevel', JSON.stringify({ level }), {}, 'brief');
}
