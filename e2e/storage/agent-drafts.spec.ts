import { writeFileSync } from 'node:fs';
import { startA2aAgent } from '../servers';
import { expect, test } from '../support/fixtures';
import { untilKept, untilStored } from '../support/storage';
import { requestsFor } from '../support/wire';
import { editAndResend, expectMarked } from './drafts';
import { reconnect, showConnection } from './reconnect';

test.use({ withoutMonaco: true });

const PASSWORD = 'planted-4f9a2c71e8';

async function resend(app, agent) {
  await test.step('a resent reply goes to its task, and the next message starts a new one', async () => {
    await app.message('ask');
    await app.press('Approve');
    await app.expectState('completed');
    await editAndResend(app, /SendStreamingMessage.*yes/);
    await expect.soft(app.composer.locator('summary').last()).toContainText('Task ');
    await app.send();
    await app.message('something else');
    await app.expectState('completed');
    const tasks = requestsFor(agent, 'SendStreamingMessage').map(({ body }) => body.params.message.taskId);
    expect(tasks).toEqual([undefined, expect.any(String), tasks[1], undefined]);
  });

  await test.step('a message opens in the form, with all that it held', async () => {
    const message = {
      messageId: 'm1',
      role: 'ROLE_USER',
      contextId: 'c7',
      parts: [
        { text: 'echo one' },
        { data: { qty: 2 }, metadata: { from: 'cart' } },
        { url: 'https://files.invalid/a.pdf', filename: 'a.pdf', mediaType: 'application/pdf' },
      ],
      metadata: { trace: 1 },
      extensions: ['https://extensions.invalid/x'],
    };
    const configuration = { historyLength: 3 };
    await app.requestByScript('SendMessage', { message, configuration });
    await app.expectState('completed');
    await editAndResend(app, 'SendMessage');
    await expect(app.field('Message')).toHaveValue('echo one');
    await app.field('Message').fill('echo two');
    await app.send();
    await app.expectState('completed');
    expect(requestsFor(agent, 'SendMessage')[1].body.params).toEqual({
      message: {
        ...message,
        messageId: expect.not.stringMatching(/^m1$/),
        parts: message.parts.with(0, { text: 'echo two' }),
      },
      configuration,
    });
  });
}

async function outlastReload({ app, page, serve }, asking) {
  const other = await serve(startA2aAgent());
  await app.messageByScript('ask');
  await app.expectState('input-required');

  await app.connectByScript(other.url);
  await expect(app.connections.getByTitle(other.url)).toHaveAttribute('aria-pressed', 'true');
  await app.button('Add a data part').click();
  await app.field('Data').fill(`{"password":"${PASSWORD}"}`);
  await untilStored(page, 'password');
  const file = test.info().outputPath('large.bin');
  writeFileSync(file, Buffer.alloc(4.5e6));
  await app.composer.locator('[type=file]').setInputFiles(file);
  await untilStored(page, 'large.bin');
  await untilKept(page);
  await app.field('Message').fill(`password=${PASSWORD}`);

  await showConnection(app, asking);
  await app.button('Add a data part').click();
  await app.field('Data').fill('{"half":');
  await app.cardField('Reply').fill('only the red ones');
  await page.reload();

  await test.step('a card’s reply and a message’s broken data', async () => {
    await reconnect(app, 2);
    await showConnection(app, asking);
    await expect(app.cardField('Reply')).toHaveValue('only the red ones');
    await expectMarked(app.field('Data'), '{"half":');
  });

  await test.step('the large draft is kept, and has crowded out no other', async () => {
    await showConnection(app, other);
    await expect(app.field('Message')).toHaveValue(`password=${PASSWORD}`);
    await expect(app.composer).toContainText('large.bin');
    await expect(app.composer).toContainText('The secret in a data part was masked');
  });
}

test('a message to an agent can be edited and sent again, and is kept', async ({ app, page, serve }) => {
  const agent = await serve(startA2aAgent());
  await app.connectByScript(agent.url);
  await test.step('Edit and resend', () => resend(app, agent));
  await test.step('what is typed outlasts a reload at once, beside a draft too large for the tab’s storage', () =>
    outlastReload({ app, page, serve }, agent));
});
