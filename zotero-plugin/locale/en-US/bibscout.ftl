bibscout-section-header =
    .label = New papers like this
bibscout-section-sidenav =
    .tooltiptext = New papers like this
