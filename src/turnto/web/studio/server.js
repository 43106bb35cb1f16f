// Talk to the studio's server.

const token = new URLSearchParams(location.search).get("token") ?? "";

export const GONE = "The studio has stopped. Start it again to go on.";

/** What the server refused to do, in words for the author. */
export class Refusal extends Error {}

export async function request(path, options = {}) {
  const response = await fetch(path, { ...options, headers: { token } }).catch(() => {
    throw new Refusal(GONE);
  });
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

export async function get(path, query = {}) {
  return (await request(`${path}?${new URLSearchParams(query)}`)).json();
}

export async function post(path, fields = {}) {
  return (await request(path, { method: "POST", body: JSON.stringify(fields) })).json();
}

export function upload(file) {
  return request(`/drop?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });
}

/** Gives `hear` the parts of the page that change, until the studio stops. */
export async function listen(hear) {
  let [after, failures] = [0, 0];
  while (failures < 3) {
    // A request is also cut off when the computer sleeps, so one failure proves nothing.
    const news = await get("/state", { after }).catch(() => null);
    failures = news ? 0 : failures + 1;
    if (news?.parts.closed) return;
    if (!news) await new Promise((resolve) => setTimeout(resolve, 1000));
    else {
      after = news.revision;
      try {
        hear(news.parts);
      } catch (error) {
        reportError(error);
      }
    }
  }
}
