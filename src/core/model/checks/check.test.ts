import { expect, it } from 'vitest';
import { envelopeIn } from '../../framing/decode';
import { combined } from './check';

it('gives each check, in order, every call and just the notifications and frames that it asks for', () => {
  const heard = [];
  const hook = (name) => () => void heard.push(name);
  const checks = combined(
    [
      { notifications: [], message: hook('none'), clientFrame: hook('client') },
      { message: hook('all'), frame: hook('both') },
      { notifications: ['a'], message: hook('a') },
    ],
    { cannotSee: hook('failed') },
  );
  const hearersOf = (kind, subject) => (checks[kind](subject), heard.splice(0));
  const message = (text) => hearersOf('message', { envelope: envelopeIn(text) });

  expect(message('{"id":1,"method":"b"}')).toEqual(['none', 'all', 'a']);
  expect(message('{"id":1,"result":{}}')).toEqual(['none', 'all', 'a']);
  expect(message('{"method":"a"}')).toEqual(['all', 'a']);
  expect(message('{"method":"b"}')).toEqual(['all']);
  expect(hearersOf('frame', { from: 'client' })).toEqual(['client', 'both']);
  expect(hearersOf('frame', { from: 'server' })).toEqual(['both']);
});
