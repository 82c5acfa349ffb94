import { expect, it, vi } from 'vitest';
import { loadDraftMask, tabDrafts, withholdCredentials } from './tab-drafts';

const TOKEN = 'Zk39dLq0a8sV72mXp1Rw64Tn';

it('takes a value out of the tab’s drafts once it is used as a credential', async () => {
  const storage = Object.create({
    getItem: (key) => storage[key],
    setItem: (key, text) => (storage[key] = text),
    removeItem: (key) => delete storage[key],
  });
  vi.stubGlobal('sessionStorage', storage);
  // It is given before the rules have loaded.
  await withholdCredentials('http://localhost/mcp', [['X-Api-Key', 'first-key-4711']]);
  await loadDraftMask();
  tabDrafts.set('check', { value: 'first-key-4711' });
  expect(tabDrafts.all()).toEqual([['check', { value: 'MASKED-1' }]]);

  tabDrafts.set('check', { value: `{"token":"${TOKEN}","password":"hunter2"}` });
  await withholdCredentials('http://localhost/mcp', [['Authorization', `Bearer ${TOKEN}`]]);
  expect(tabDrafts.all()).toEqual([['check', { value: '{"token":"MASKED-1","password":"hunter2"}' }]]);
});
