import { expect, it } from 'vitest';
import { HTTP_JSON } from './http-json';

it.each([
  ['dGFzaw+1==', 'dGFzaw+1=='],
  ['a&b', 'a&b'],
  ['a%2Fb%20c', 'a/b c'],
  ['100%', '100%'],
])('reads %s in someone else’s path as the task %s', (segment, taskId) => {
  const url = `http://localhost/a2a/tasks/${segment}:cancel`;
  expect(HTTP_JSON.recognise({ method: 'POST', url, body: '', version: '1.0' })).toMatchObject({
    method: 'CancelTask',
    version: '1.0',
    url: 'http://localhost/a2a',
    taskId,
  });
});
