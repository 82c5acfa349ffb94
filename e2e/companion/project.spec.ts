import { readFileSync, writeFileSync } from 'node:fs';
import { startModernMcp, stdioMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { inspect } from '../support/inspect';
import { untilKept } from '../support/storage';

test('wirelens.json gives the page its servers and calls, with the companion and without', async ({
  ui,
  page,
  cli,
  companionPort,
  serve,
  site,
}) => {
  const remote = await serve(startModernMcp());
  const [path, source] = ['wirelens.json', 'server.js'].map((name) => test.info().outputPath(name));
  const servers = {
    shop: { ...stdioMcp(), watch: ['server.js'] },
    remote: { url: remote.url, headers: { Authorization: 'Bearer ${SHOP_TOKEN}' } },
  };
  writeFileSync(source, '');
  writeFileSync(path, `// Ours\n${JSON.stringify({ servers }, null, 2)}\n`);
  const project = page.getByRole('dialog', { name: 'Project' });
  async function save(name) {
    await ui.field('a').fill('40');
    await ui.field('b').fill('2');
    await ui.button('Saved').click();
    await page.getByRole('textbox', { name: 'Name', exact: true }).fill(name);
    await ui.button('Save').click();
    await expect(page.getByRole('list', { name: 'Saved' })).toHaveText(`${name} {"a":40,"b":2}`);
    await page.keyboard.press('Escape');
  }

  await test.step('a command that was found is shown, and runs once it is picked', async () => {
    await ui.open(await cli(['--port', companionPort], { cwd: test.info().outputDir }).pageUrl());
    const shop = page.getByRole('button', { name: `shop $ ${process.execPath}` });
    await expect(shop).toBeVisible();
    expect(await ui.rows()).toEqual([]);
    await shop.click();
    await expect(ui.connections).toContainText('watching server.js');
    writeFileSync(source, '// saved');
    await expect(ui.row('server.js changed').first()).toBeVisible();
  });

  await test.step('Save writes the call, and after a reload the palette runs it', async () => {
    await save('the answer');
    expect(readFileSync(path, 'utf8')).toMatch(/^\/\/ Ours\n.*"the answer": \{\s+"server": "shop"/s);
    await ui.field('b').fill('3');
    await ui.button('Saved').click();
    await page.getByRole('textbox', { name: 'Name', exact: true }).fill('the answer');
    await page.keyboard.press('Enter');
    await expect(ui.button('Replace')).toBeVisible();
    await page.keyboard.press('Escape');
    await untilKept(page);
    await page.reload();
    await expect(ui.connections).toContainText('watching server.js');
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('dialog').getByRole('combobox').fill('the answer');
    await page.getByRole('option', { name: 'Run saved call: the answer' }).click();
    await expect(ui.card).toContainText('42');
  });

  await test.step('Save as test writes an expect, and a failure shows the path and both values', async () => {
    await ui.button('Save as test').click();
    await page.getByRole('textbox', { name: 'Name', exact: true }).fill('a test');
    await ui.button('Save').click();
    await ui.button('Show the tests').click();
    await ui.button('Run tests').click();
    await expect(project).toContainText('1 passed');
    writeFileSync(path, readFileSync(path, 'utf8').replace('42', '41'));
    await expect(project).toContainText('1 test.');
    await ui.button('Run a test').click();
    await expect(project.getByRole('list', { name: 'Changes' })).toContainText(/result\..*41.*→.*42/);
    await inspect(page, 'a failed test', project);
  });

  await test.step('a static page imports it, asks for the secret, and exports what was saved', async () => {
    await page.goto(site.url);
    await ui.button('Project').click();
    await project.locator('input[type=file]').setInputFiles(path);
    await project.getByRole('button', { name: /^remote/ }).click();
    await project.getByRole('textbox', { name: 'SHOP_TOKEN' }).fill('typed-by-hand');
    await inspect(page, 'Project', project);
    await ui.button('Continue').click();
    await save('remote sum');
    expect(JSON.stringify(remote.received)).toContain('Bearer typed-by-hand');

    await ui.field('a').fill('1');
    await ui.button('Project').click();
    await ui.button('Delete the answer').click();
    await ui.button('Delete').click();
    await expect(project).not.toContainText('the answer');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      project.getByRole('button', { name: 'Export' }).click(),
    ]);
    const exported = readFileSync(await download.path(), 'utf8');
    expect(exported).toMatch(
      /^\/\/ Ours\n.*\$\{SHOP_TOKEN\}.*"calls": \{.*"remote sum": \{\s+"server": "remote"/s,
    );
    await project.getByRole('button', { name: /^remote sum/ }).click();
    await expect(ui.field('a')).toHaveValue('40');
  });
});
