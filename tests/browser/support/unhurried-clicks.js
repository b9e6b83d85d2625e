// Runs first in every page. A test can press two controls in one spot sooner than a person would, and the site takes
// that for a double click. So each click is dated a second later than the last, and the machine's speed decides nothing.
{
  let lateMs = 0;
  const postdate = (click) => Object.defineProperty(click, 'timeStamp', { value: click.timeStamp + (lateMs += 1000) });
  addEventListener('click', postdate, true);
}
