/** A browser without JavaScript. `open` gives the loopback address for a public URL, or throws if there is none. */
export class Browser {
  /** The paths of the style sheets, scripts, fonts and images that were loaded. */
  readonly assets = new Set<string>();
  private readonly cookies = new Map<string, string>();

  /** A redirect to `leavesAt` is not followed. */
  constructor(
    private readonly open: (url: URL) => string,
    private readonly leavesAt: string,
  ) {}

  async visit(address: string | URL, form?: Record<string, string>): Promise<{ url: URL; html: string }> {
    const url = new URL(address);
    if (url.href.startsWith(this.leavesAt)) return { url, html: '' };
    const response = await this.fetch(url, form);
    const location = response.headers.get('location');
    if (location) return this.visit(new URL(location, url));
    const html = await response.text();
    await this.loadAssets(url, html, /<(?:link|script|img)[^>]*(?:href|src)="([^"]+)"|"([^"]+\.js)"/g);
    return { url, html };
  }

  submit({ url, html }: { url: URL; html: string }, form: Record<string, string>) {
    const action = /<form[^>]*action="([^"]+)"/.exec(html)![1]!.replaceAll('&amp;', '&');
    return this.visit(new URL(action, url), form);
  }

  private async loadAssets(base: URL, text: string, references: RegExp): Promise<void> {
    for (const [, first, second] of text.matchAll(references)) {
      const url = new URL((first ?? second)!, base);
      if (url.protocol === 'data:' || this.assets.has(url.pathname)) continue;
      this.assets.add(url.pathname);
      const response = await this.fetch(url);
      const content = await response.text();
      // A style sheet may name files that no rule in use needs, and that are not there.
      if (!response.ok && !base.pathname.endsWith('.css')) throw new Error(`HTTP ${response.status} for ${url}`);
      if (url.pathname.endsWith('.css')) await this.loadAssets(url, content, /url\(["']?([^"')]+)/g);
    }
  }

  private async fetch(url: URL, form?: Record<string, string>): Promise<Response> {
    const cookie = [...this.cookies].map((pair) => pair.join('=')).join('; ');
    const response = await fetch(this.open(url), {
      redirect: 'manual',
      headers: { cookie, 'x-forwarded-proto': 'https' },
      ...(form && { method: 'POST', body: new URLSearchParams(form) }),
    });
    for (const header of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(header)!;
      this.cookies.set(name!, value!);
    }
    return response;
  }
}
