"""MOFA and dora. Nothing else imports them."""
