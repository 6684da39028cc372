from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("accounts", "0009_session_backend"), ("broadside", "0003_link_prose")]
    operations = [migrations.RenameField("user", "has_unread_notices", "has_unread_notifications")]
