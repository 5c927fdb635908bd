import { expect, expectAccessible, test } from './support/fixtures.ts'

// The browser is far from the business, whose clock the calendar must keep.
test.use({ timezoneId: 'Asia/Tokyo' })

test('an agenda is set up, and a booking is made, moved and cancelled', async ({ page, tenant, signIn }) => {
  await tenant.api('patch', '/tenant', {
    body: {
      hours: { weekly: [{ days: ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'], from: '09:00', to: '18:00' }] },
    },
  })
  await signIn('admin')
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true })
  const dialog = page.getByRole('dialog')
  const save = async () => {
    await dialog.locator('[type=submit]').click()
    await expect(dialog).toBeHidden()
  }
  await page.goto('/agenda')
  await page.getByRole('link', { name: 'Serviços e horários' }).click()
  await button('Novo serviço').click()
  await dialog.getByLabel('Nome').fill('Corte')
  await save()
  await button('Novo profissional').click()
  await dialog.getByLabel('Nome').fill('Joana')
  await dialog.getByRole('switch', { name: 'Horário próprio' }).check()
  await expectAccessible(page)
  await save()
  await button('Criar endereço').click()
  const feed = await page.getByLabel('Endereço do calendário').inputValue()
  await expectAccessible(page)

  await page.goto('/agenda')
  await button('Próximo').click()
  await button('Novo agendamento').click()
  const date = new Date(Date.now() + 7 * 864e5).toISOString().slice(0, 10)
  await dialog.getByLabel('Cliente').fill('Ana Ribeiro')
  await dialog.getByLabel('Data').fill(date)
  await button('10:00').click()
  await expectAccessible(page)
  await save()
  expect(await (await page.request.get(feed)).text()).toContain(`DTSTART:${date.replaceAll('-', '')}T130000Z`)

  await button('Novo agendamento').click()
  await dialog.getByLabel('Cliente').fill('Rui')
  await dialog.getByLabel('Hora', { exact: true }).fill('10:15')
  await button('Agendar').click()
  await expect(dialog).toContainText('Este horário já está ocupado')
  await page.keyboard.press('Escape')

  await button(/10:00 Ana Ribeiro/).click()
  await button('14:30').click()
  await save()
  await expectAccessible(page)
  await page.setViewportSize({ width: 390, height: 844 })
  await expect(page.getByText('Nada marcado')).toHaveCount(6)
  await expectAccessible(page)
  await button(/14:30 Ana Ribeiro/).click()
  await button('Cancelar agendamento').click()
  await page
    .getByRole('dialog', { name: 'Cancelar este agendamento?' })
    .getByRole('button', { name: 'Cancelar agendamento' })
    .click()
  await expect(page.getByText('Nada marcado')).toHaveCount(7)
})
