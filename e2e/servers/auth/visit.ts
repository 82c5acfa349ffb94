/** Goes through a sign-in page as a browser would, and gives the address that it sends the user back to. */
export async function visit(page: string, answer = 'allow'): Promise<string> {
  const redirectUri = new URL(page).searchParams.get('redirect_uri')!;
  const cookies = new Map<string, string>();
  let url = page;
  while (!url.startsWith(redirectUri)) {
    const response = await fetch(url, {
      redirect: 'manual',
      headers: { cookie: [...cookies.values()].join('; ') },
      ...(url.includes('/consent/') && { method: 'POST', body: new URLSearchParams({ answer }) }),
    });
    for (const cookie of response.headers.getSetCookie())
      cookies.set(cookie.split('=')[0]!, cookie.split(';')[0]!);
    const location = response.headers.get('location');
    if (!location) throw new Error(`The sign-in page answered ${response.status}: ${await response.text()}`);
    url = new URL(location, url).href;
  }
  return url;
}
