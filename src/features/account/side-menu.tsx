import { NavLink } from 'react-router-dom';
import { paths } from '#core/domain/paths.ts';
import { useSignOut } from '#src/widgets/require-sign-in.tsx';
import { useAction } from '#src/hooks/use-action.ts';
import classes from './profile-area.module.css';

const MENU = {
  Account: { Overview: paths.profile, Settings: paths.settings },
  Subscription: {
    'Current Plan': paths.currentPlan,
    Usage: paths.usage,
    Billing: paths.billing,
    'Credit History': paths.creditHistory,
  },
};

export function SideMenu() {
  const logout = useAction(useSignOut());
  return (
    <nav aria-label="Profile" className={classes.menu}>
      {Object.entries(MENU).map(([group, links]) => (
        <div key={group} className={classes.group}>
          <p id={`menu-${group}`}>{group}</p>
          <ul aria-labelledby={`menu-${group}`}>
            {Object.entries(links).map(([label, path]) => (
              <li key={path}>
                <NavLink end to={path}>
                  {label}
                </NavLink>
              </li>
            ))}
          </ul>
        </div>
      ))}
      <button type="button" onClick={() => logout.run()}>
        Logout
      </button>
    </nav>
  );
}
