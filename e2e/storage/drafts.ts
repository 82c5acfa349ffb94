import { expect } from '../support/fixtures';

export async function editAndResend(app, row) {
  await app.row(row).first().click();
  await app.detail.getByRole('button', { name: 'Reuse' }).click();
  await app.page.getByRole('menuitem', { name: 'Edit and resend' }).click();
}

export async function expectMarked(field, text) {
  await expect(field).toHaveValue(text);
  await expect(field).toHaveAttribute('aria-invalid', 'true');
}
