/** Scripts for a companion's page, which spare it what few tests need. `page.route` would turn the cache off. */

export function listNoAssets() {
  const fetch = window.fetch.bind(window);
  window.fetch = async (url, options) => (url === '/assets/' ? Response.json([]) : fetch(url, options));
}

/** Vite imports a chunk once its styles are in. */
export function withholdMonaco() {
  HTMLHeadElement.prototype.appendChild = function (link) {
    if (!/mounted-editor/.test(link.href)) this.append(link);
    return link;
  };
}
