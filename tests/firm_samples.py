"""The folder of a small firm: leases on one template, an amendment, two policies, a ledger, a thread and a guide."""

from email.message import EmailMessage

LEASE = """# Lease - {tenant}

This lease is dated 3 March 2021 and is made between Quayside Estates and {tenant}.

## 1. Rent

1.1 The Tenant shall pay a yearly rent of {rent} pounds.

## 2. Ending the lease

2.1 Either party may end this lease by giving {notice} months' written notice.
{more}"""
PARKING = "\n## 3. Parking\n\n3.1 The Tenant may park four cars in the yard.\n"
AMENDMENT = """# Amendment to the Lease - Marlowe Books

This amendment is dated 9 June 2024.

In clause 1.1, the yearly rent is now 21,500 pounds.
"""
POLICY = "# Leave Policy {year}\n\n## Holidays\n\nStaff have {days} days of paid holiday a year.\n"
GUIDE = """# Boiler guide

## Restarting the boiler

To restart the boiler:

1. Close the red valve.
2. Hold the reset button for five seconds.
3. Open the red valve slowly.

## Logs

To print the boiler's log, run:

```
boilerctl log \\
    --since monday
```

## Pressure

The boiler runs at 1.5 bar. However, it needs 2 bar when the annexe is heated.

## Is the flue safe to touch?

No. The flue reaches 90 degrees.

## Is the tank safe to touch?

Yes. The tank is lagged.

## Descaler

Kalkex is a descaler for heat exchangers.

The dose of Kalkex is 40 millilitres.

The dose of antifreeze is 2 litres.
"""
LEDGER = """Bill,Payee,Amount,State
B-101,Ferris Roofing,900,Paid
B-102,Ludlow Glass,4200,Overdue
B-103,Ferris Roofing,150,Overdue
B-104,Nimbus Lifts,7000,Paid
"""
THREAD = [
    ("Ines Roy", "Gate repair", "I propose that we pay the blacksmith 800 pounds for the gate repair."),
    ("Omar Vale", "Re: Gate repair", "We agreed on 650 pounds for the gate repair. I will sign the order on Monday."),
]


def write_firm(folder):
    files = {
        "leases/marlowe.md": LEASE.format(tenant="Marlowe Books", rent="18,000", notice="six", more=PARKING),
        "leases/tilbury.md": LEASE.format(tenant="Tilbury Cycles", rent="9,400", notice="three", more=""),
        "leases/wendover.md": LEASE.format(tenant="Wendover Dental", rent="30,000", notice="twelve", more=""),
        "leases/marlowe amendment.md": AMENDMENT,
        "leave 2022.md": POLICY.format(year=2022, days=22),
        "leave 2025.md": POLICY.format(year=2025, days=27),
        "guide.md": GUIDE,
        "bills.csv": LEDGER,
    }
    for day, (sender, subject, body) in enumerate(THREAD, 1):
        message = EmailMessage()
        message["From"], message["Subject"] = f"{sender} <{sender[:4].lower()}@firm.example>", subject
        message["Date"] = f"{day} May 2025 09:00:00 +0000"
        message.set_content(body)
        files[f"mail/gate{day}.eml"] = message.as_string()
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
