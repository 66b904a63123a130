/** What the tests of the Lab share. */

/**
 * @param {import("playwright-core").Page} page
 * @param {string} name
 */
export function card(page, name) {
  return page.getByRole("region", { name, exact: true });
}
