/**
 * The URL to give the driver, so that `sslmode` means what it does to psql. Left alone, the driver takes every mode
 * but `disable` for `verify-full`.
 */
export function withLibpqTls(url: string): string {
  return withParameters(url, (parameters) => {
    const mode = sslModeOf(url);
    if (parameters.get('sslrootcert') === 'system') {
      parameters.delete('sslrootcert');
      parameters.set('sslmode', 'verify-full');
    } else if (mode === 'verify-ca' && !parameters.has('sslrootcert')) {
      // Any public certificate authority would be trusted, so the host name must be verified too.
      parameters.set('sslmode', 'verify-full');
    } else if (mode === 'allow' || mode === 'prefer' || mode === 'require' || mode === 'verify-ca') {
      parameters.set('sslmode', mode === 'allow' ? 'prefer' : mode);
      if (!parameters.has('uselibpqcompat')) parameters.set('uselibpqcompat', 'true');
    }
  });
}

/** The same URL with TLS off, if its `sslmode` lets the server do without. */
export function withoutOptionalTls(url: string): string | undefined {
  if (sslModeOf(url) !== 'prefer') return undefined;
  return withParameters(url, (parameters) => parameters.set('sslmode', 'disable'));
}

function sslModeOf(url: string): string | undefined {
  return split(url).parameters.get('sslmode') ?? process.env.PGSSLMODE;
}

function withParameters(url: string, change: (parameters: URLSearchParams) => void): string {
  const { base, parameters } = split(url);
  const before = parameters.toString();
  change(parameters);
  return parameters.toString() === before ? url : `${base}?${parameters.toString()}`;
}

/** `URL` refuses the form that names a socket, `postgres://user@/name?host=/run`. */
function split(url: string): { base: string; parameters: URLSearchParams } {
  const [base = '', ...query] = url.split('?');
  return { base, parameters: new URLSearchParams(query.join('?')) };
}
